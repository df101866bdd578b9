apiVersion: apps/v1
kind: Deployment
metadata: {name: l10n}
spec:
  template:
    spec:
      containers:
        - name: main
          command: [python, -m, l10n_identity]
          envFrom:
            - configMapRef: {name: l10n-settings}
            - secretRef: {name: l10n-servers-identity}
            - secretRef: {name: l10n-identity, optional: true}
          volumeMounts:
            - {name: tls, mountPath: /tls}
            - {name: private-service-identity, mountPath: /secrets/private/service-identity}
            - {name: private-caller, mountPath: /secrets/private/caller}
            - {name: private-master, mountPath: /secrets/private/master}
            - {name: public-service-ai, mountPath: /secrets/public/service-ai}
      volumes:
        - {name: tls, secret: {secretName: l10n-tls-identity}}
        - {name: private-service-identity, secret: {secretName: l10n-private-service-identity}}
        - {name: private-caller, secret: {secretName: l10n-private-caller}}
        - {name: private-master, secret: {secretName: l10n-private-master}}
        - {name: public-service-ai, secret: {secretName: l10n-public-service-ai}}
