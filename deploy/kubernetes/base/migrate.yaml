# The only holder of the database administrator's password. New replicas wait until it has run.
apiVersion: batch/v1
kind: Job
metadata:
  name: l10n-migrate
spec:
  backoffLimit: 10
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      labels: {app.kubernetes.io/name: migrate}
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: l10n
          command: [l10n-admin, migrate]
          envFrom:
            - configMapRef: {name: l10n-settings}
            - secretRef: {name: l10n-postgres}
          resources:
            requests: {cpu: 100m, memory: 192Mi}
            limits: {memory: 512Mi}
          volumeMounts:
            - {name: passwords, mountPath: /secrets/passwords}
      volumes:
        - {name: passwords, secret: {secretName: l10n-passwords}}
