# cp sample.env .env, fill it in, name your image below, then: kubectl apply -k .
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pillion
resources:
  - kubernetes/namespace.yaml
  - kubernetes/pillion.yaml
  - kubernetes/caddy.yaml
  - kubernetes/network-policy.yaml
images:
  - name: pillion
    newName: registry.example.com/pillion
    newTag: 0.1.0
secretGenerator:
  - name: settings
    envs: [.env]
configMapGenerator:
  - name: caddyfile
    files: [Caddyfile]
