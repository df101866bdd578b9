apiVersion: apps/v1
kind: Deployment
metadata: {name: l10n}
spec:
  template:
    spec:
      containers:
        - name: main
          command: [python, -m, l10n_catalog]
          resources:
            limits: {memory: 3Gi}  # For the largest file or release.
          envFrom:
            - configMapRef: {name: l10n-settings}
            - secretRef: {name: l10n-servers-catalog}
            - secretRef: {name: l10n-catalog, optional: true}
          volumeMounts:
            - {name: tls, mountPath: /tls}
            - {name: private-service-catalog, mountPath: /secrets/private/service-catalog}
            - {name: private-master, mountPath: /secrets/private/master}
      volumes:
        - {name: tls, secret: {secretName: l10n-tls-catalog}}
        - {name: private-service-catalog, secret: {secretName: l10n-private-service-catalog}}
        - {name: private-master, secret: {secretName: l10n-private-master}}
