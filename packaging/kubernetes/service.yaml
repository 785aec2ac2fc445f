# Headless, so that its name gives every ready replica. A cluster IP would balance connections, and
# a gRPC client keeps just one. To keep each instance with one replica, put HAProxy in front.
apiVersion: v1
kind: Service
metadata:
  name: jerboa
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: jerboa
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: grpc
    - name: http
      port: 8080
      targetPort: http
