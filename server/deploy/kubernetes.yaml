# Three replicas behind a headless service, whose name resolves to every ready
# pod, so that clients balance by themselves:
#
#   knightly superpiece --server knightlyd.NAMESPACE.svc.cluster.local:50051
#
# Set the image to where you pushed it. The probes ask the admin port, which
# stays plain HTTP when the service has TLS.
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
  # The cluster's DNS caches a name for 30 s. An old pod is stopped only once
  # its successor has been ready for longer, so clients never know only dead pods.
  minReadySeconds: 40
  strategy:
    rollingUpdate:
      maxUnavailable: 0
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
            httpGet:
              path: /readyz
              port: metrics
            periodSeconds: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: metrics
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep:
                seconds: 5 # for proxies to drop the pod before it drains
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
