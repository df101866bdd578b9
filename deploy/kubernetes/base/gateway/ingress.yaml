apiVersion: v1
kind: Service
metadata:
  name: l10n
spec:
  ports:
    - {name: http, port: 8080}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: l10n
  annotations:
    # Any controller must allow the largest file, and the longest call.
    nginx.ingress.kubernetes.io/proxy-body-size: 51m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "130"
spec:
  tls:
    - {hosts: [l10n.example.com], secretName: l10n-ingress-tls}
  rules:
    - host: l10n.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: l10n, port: {name: http}}
