apiVersion: v1
kind: Service
metadata:
  name: replicas
spec:
  # A name for each replica. A key has only one, so that must resolve even while it is not ready.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app: pillion }
  ports:
    - { name: http, port: 8931 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: pillion
spec:
  serviceName: replicas
  # The Caddyfile names each of them.
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app: pillion }
  template:
    metadata:
      labels: { app: pillion }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 70
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        # Each mount would otherwise open the cookie files to the group.
        fsGroupChangePolicy: OnRootMismatch
        # The runtime's default profile denies the namespaces that Chrome's own sandbox is made of: see docs/hosting.md.
        seccompProfile: { type: Unconfined }
      containers:
        - name: pillion
          image: pillion
          args: [serve, --http, "0.0.0.0:8931", --trust-proxy]
          envFrom:
            - secretRef: { name: settings }
          env:
            - name: POD
              valueFrom:
                fieldRef: { fieldPath: metadata.name }
            - name: PILLION_PUBLIC_URL
              value: https://$(DOMAIN)/$(POD)/
          ports:
            - { name: http, containerPort: 8931 }
          startupProbe:
            httpGet: { path: /live, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /live, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /ready, port: http }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "1", memory: 2Gi }
            limits: { cpu: "2", memory: 4Gi, ephemeral-storage: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: state, mountPath: /state }
            - { name: tmp, mountPath: /tmp }
            - { name: shm, mountPath: /dev/shm }
      volumes:
        - name: tmp
          emptyDir: { sizeLimit: 512Mi }
        - name: shm
          emptyDir: { medium: Memory, sizeLimit: 1Gi }
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
