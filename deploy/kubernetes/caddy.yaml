apiVersion: v1
kind: Service
metadata:
  name: caddy
spec:
  type: LoadBalancer
  # Keeps each client's address, for the rate limit.
  externalTrafficPolicy: Local
  selector: { app: caddy }
  ports:
    - { name: http, port: 80 }
    - { name: https, port: 443 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: caddy
spec:
  serviceName: caddy
  replicas: 1
  selector:
    matchLabels: { app: caddy }
  template:
    metadata:
      labels: { app: caddy }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: caddy
          # Another version may hash keys to other replicas.
          image: caddy:2.10.2
          env:
            - name: DOMAIN
              valueFrom:
                secretKeyRef: { name: settings, key: DOMAIN }
            - { name: REPLICA_0, value: "pillion-0.replicas:8931" }
            - { name: REPLICA_1, value: "pillion-1.replicas:8931" }
          ports:
            - { name: http, containerPort: 80 }
            - { name: https, containerPort: 443 }
          readinessProbe:
            tcpSocket: { port: https }
          resources:
            requests: { cpu: 100m, memory: 64Mi }
            limits: { cpu: "1", memory: 256Mi }
          securityContext:
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL], add: [NET_BIND_SERVICE] }
          volumeMounts:
            - { name: caddyfile, mountPath: /etc/caddy }
            - { name: certificates, mountPath: /data }
            - { name: config, mountPath: /config }
      volumes:
        - name: caddyfile
          configMap: { name: caddyfile }
        - name: config
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: certificates
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 1Gi }
