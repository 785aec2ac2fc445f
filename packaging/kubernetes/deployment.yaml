# Replicas share the maps volume and nothing else. Before applying this, name your image below, and:
#   kubectl create secret generic jerboa-admin --from-literal=token="$(openssl rand -hex 32)"
apiVersion: apps/v1
kind: Deployment
metadata:
  name: jerboa
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: jerboa
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: jerboa
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      # The links' variables would begin with JERBOA_, as the server's own do.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: jerboa
      containers:
        - name: jerboa
          image: jerboa:0.1.0
          args:
            - serve
            - --maps=/maps
            - --listen=0.0.0.0:50051
            - --http=0.0.0.0:8080
            - --admin-token-file=/secrets/token
            - --max-memory=3GB
          env:
            # Otherwise there would be a worker for each of the node's cores.
            - name: JERBOA_WORKERS
              valueFrom:
                resourceFieldRef:
                  resource: requests.cpu
          ports:
            - name: grpc
              containerPort: 50051
            - name: http
              containerPort: 8080
          # There is no limit on CPU: throttling would show in every tick's latency.
          resources:
            requests:
              cpu: "2"
              memory: 4Gi
            limits:
              memory: 4Gi
          # The server is healthy once its maps are loaded. Kubernetes' gRPC probes speak no TLS:
          # with --tls-cert, use httpGet on /healthz of the http port instead.
          startupProbe:
            grpc:
              port: 50051
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            grpc:
              port: 50051
            periodSeconds: 2
          livenessProbe:
            grpc:
              port: 50051
            timeoutSeconds: 5
          lifecycle:
            # Gives clients and proxies time to learn that the pod is going.
            preStop:
              sleep:
                seconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: maps
              mountPath: /maps
            - name: admin-token
              mountPath: /secrets
              readOnly: true
      volumes:
        # A ConfigMap will also do, for small maps that are never sent by PutMap.
        - name: maps
          persistentVolumeClaim:
            claimName: jerboa-maps
        - name: admin-token
          secret:
            secretName: jerboa-admin
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: jerboa
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: jerboa
