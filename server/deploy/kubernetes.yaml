# Three replicas behind a headless service, whose name resolves to every ready
# pod, so that clients balance by themselves:
#
#   knightly superpiece --server knightlyd.NAMESPACE.svc.cluster.local:50051
#
# Set the image to where you pushed it. The kubelet's gRPC probes do not speak
# TLS: with --tls-cert, probe by exec with grpc-health-probe instead.
apiVersion: v1
kind: Service
metadata:
  name: knightlyd
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: knightlyd
  ports:
    - name: grpc
      port: 50051
      appProtocol: grpc
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: knightlyd
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: knightlyd
  template:
    metadata:
      labels:
        app.kubernetes.io/name: knightlyd
    spec:
      # A service called knightly would otherwise set KNIGHTLY_* variables.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 20 # the pause, --drain-timeout, and some to spare
      containers:
        - name: knightlyd
          image: knightlyd:latest
          imagePullPolicy: IfNotPresent
          args: ["--admin-listen=:9090"]
          ports:
            - name: grpc
              containerPort: 50051
            - name: metrics
              containerPort: 9090
          readinessProbe:
            grpc:
              port: 50051
            periodSeconds: 2
          livenessProbe:
            grpc:
              port: 50051
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep:
                seconds: 5 # for DNS to drop the pod before it drains
          resources:
            requests:
              cpu: "1"
              memory: 512Mi
            limits:
              memory: 1Gi
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            seccompProfile:
              type: RuntimeDefault
