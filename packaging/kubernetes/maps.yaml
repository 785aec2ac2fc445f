# The storage class must offer flock between nodes, as NFS 4 and CephFS do.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: jerboa-maps
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 10Gi
