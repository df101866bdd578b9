# Where the operator types: kubectl exec deploy/l10n-admin -- l10n-admin doctor
apiVersion: apps/v1
kind: Deployment
metadata:
  name: l10n-admin
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: admin}
  template:
    metadata:
      labels: {app.kubernetes.io/name: admin}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: main
          image: l10n
          command: [sleep, infinity]
          envFrom:
            - configMapRef: {name: l10n-settings}
          resources:
            requests: {cpu: 10m, memory: 16Mi}
            limits: {memory: 512Mi}
          volumeMounts:
            - {name: tls, mountPath: /tls}
            - {name: private-operator, mountPath: /secrets/private/operator}
            - {name: private-master, mountPath: /secrets/private/master}
      volumes:
        - {name: tls, secret: {secretName: l10n-tls-admin}}
        - {name: private-operator, secret: {secretName: l10n-private-operator}}
        - {name: private-master, secret: {secretName: l10n-private-master}}
