apiVersion: apps/v1
kind: Deployment
metadata: {name: l10n}
spec:
  template:
    spec:
      containers:
        - name: main
          command: [python, -m, l10n_audit]
          envFrom:
            - configMapRef: {name: l10n-settings}
            - secretRef: {name: l10n-servers-audit}
            - secretRef: {name: l10n-audit, optional: true}
          volumeMounts:
            - {name: tls, mountPath: /tls}
            - {name: private-service-audit, mountPath: /secrets/private/service-audit}
            - {name: private-audit, mountPath: /secrets/private/audit}
            - {name: public-audit, mountPath: /secrets/public/audit}
            - {name: anchors, mountPath: /anchors}
      volumes:
        - {name: tls, secret: {secretName: l10n-tls-audit}}
        - {name: private-service-audit, secret: {secretName: l10n-private-service-audit}}
        - {name: private-audit, secret: {secretName: l10n-private-audit}}
        - {name: public-audit, secret: {secretName: l10n-public-audit}}
        - {name: anchors, persistentVolumeClaim: {claimName: l10n}}
