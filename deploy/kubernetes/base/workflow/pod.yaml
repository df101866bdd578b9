apiVersion: apps/v1
kind: Deployment
metadata: {name: l10n}
spec:
  template:
    spec:
      containers:
        - name: main
          command: [python, -m, l10n_workflow]
          resources:
            limits: {memory: 3Gi}  # For the largest file or release.
          envFrom:
            - configMapRef: {name: l10n-settings}
            - secretRef: {name: l10n-servers-workflow}
            - secretRef: {name: l10n-workflow, optional: true}
          volumeMounts:
            - {name: tls, mountPath: /tls}
            - {name: private-service-workflow, mountPath: /secrets/private/service-workflow}
            - {name: public-service-catalog, mountPath: /secrets/public/service-catalog}
            - {name: public-service-ai, mountPath: /secrets/public/service-ai}
      volumes:
        - {name: tls, secret: {secretName: l10n-tls-workflow}}
        - {name: private-service-workflow, secret: {secretName: l10n-private-service-workflow}}
        - {name: public-service-catalog, secret: {secretName: l10n-public-service-catalog}}
        - {name: public-service-ai, secret: {secretName: l10n-public-service-ai}}
