# The address guard once more, from outside: it holds even if a page breaks out of Chrome.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: pillion
spec:
  podSelector:
    matchLabels: { app: pillion }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app: caddy }
        # Whatever scrapes /metrics.
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
      ports:
        - { protocol: TCP, port: 8931 }
  egress:
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: kube-system }
      ports:
        - { protocol: UDP, port: 53 }
        - { protocol: TCP, port: 53 }
    # Add here whatever you give to --allow-address, and a webhook that is not public.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 0.0.0.0/8
              - 10.0.0.0/8
              - 100.64.0.0/10
              - 169.254.0.0/16
              - 172.16.0.0/12
              - 192.168.0.0/16
              - 198.18.0.0/15
              - 224.0.0.0/3
        - ipBlock:
            cidr: 2000::/3
      ports:
        - { protocol: TCP }
