apiVersion: apps/v1
kind: Deployment
metadata: {name: l10n}
spec:
  template:
    spec:
      containers:
        - name: main
          command: [python, -m, l10n_gateway]
          ports:
            - {name: http, containerPort: 8080}
          envFrom:
            - configMapRef: {name: l10n-settings}
            - secretRef: {name: l10n-gateway, optional: true}
          volumeMounts:
            - {name: tls, mountPath: /tls}
            - {name: private-service-gateway, mountPath: /secrets/private/service-gateway}
      volumes:
        - {name: tls, secret: {secretName: l10n-tls-gateway}}
        - {name: private-service-gateway, secret: {secretName: l10n-private-service-gateway}}
