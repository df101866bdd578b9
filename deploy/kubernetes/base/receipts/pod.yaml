apiVersion: apps/v1
kind: Deployment
metadata: {name: l10n}
spec:
  template:
    spec:
      containers:
        - name: main
          command: [python, -m, l10n_receipts]
          envFrom:
            - configMapRef: {name: l10n-settings}
            - secretRef: {name: l10n-servers-receipts}
            - secretRef: {name: l10n-receipts, optional: true}
          volumeMounts:
            - {name: tls, mountPath: /tls}
            - {name: private-service-receipts, mountPath: /secrets/private/service-receipts}
            - {name: private-receipts, mountPath: /secrets/private/receipts}
            - {name: private-master, mountPath: /secrets/private/master}
            - {name: public-service-catalog, mountPath: /secrets/public/service-catalog}
            - {name: public-receipts, mountPath: /secrets/public/receipts}
      volumes:
        - {name: tls, secret: {secretName: l10n-tls-receipts}}
        - {name: private-service-receipts, secret: {secretName: l10n-private-service-receipts}}
        - {name: private-receipts, secret: {secretName: l10n-private-receipts}}
        - {name: private-master, secret: {secretName: l10n-private-master}}
        - {name: public-service-catalog, secret: {secretName: l10n-public-service-catalog}}
        - {name: public-receipts, secret: {secretName: l10n-public-receipts}}
