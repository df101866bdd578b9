apiVersion: apps/v1
kind: Deployment
metadata: {name: l10n}
spec:
  template:
    spec:
      containers:
        - name: main
          command: [python, -m, l10n_ai]
          envFrom:
            - configMapRef: {name: l10n-settings}
            - secretRef: {name: l10n-servers-ai}
            - secretRef: {name: l10n-ai, optional: true}
          volumeMounts:
            - {name: tls, mountPath: /tls}
            - {name: private-service-ai, mountPath: /secrets/private/service-ai}
      volumes:
        - {name: tls, secret: {secretName: l10n-tls-ai}}
        - {name: private-service-ai, secret: {secretName: l10n-private-service-ai}}
