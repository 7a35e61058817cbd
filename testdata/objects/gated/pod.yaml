apiVersion: v1
kind: Pod
metadata:
  name: restarting
spec:
  restartPolicy: Never
  hostnameOverride: worker.example.com
  os: {name: linux}
  securityContext: {seLinuxChangePolicy: MountOption}
  initContainers:
    - name: prepare
      image: prepare:1
      restartPolicy: OnFailure
      restartPolicyRules: [{action: Restart, exitCodes: {operator: NotIn, values: [0, 3]}}]
      volumeMounts: [{name: scratch, mountPath: /scratch}]
    - {name: proxy, image: proxy:1, restartPolicy: Always, lifecycle: {stopSignal: SIGRTMIN+15}}
  containers:
    - name: work
      image: work:1
      restartPolicy: Never
      restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]
      lifecycle: {stopSignal: SIGQUIT}
      env:
        - {name: MODE, valueFrom: {fileKeyRef: {volumeName: scratch, path: app.env, key: MODE, optional: true}}}
        - {name: SIZE, valueFrom: {fileKeyRef: {volumeName: plain, path: /etc/size, key: SIZE}}}
      volumeMounts: [{name: model, mountPath: /model, subPath: small}]
  volumes:
    - {name: scratch, emptyDir: {}}
    - {name: plain}
    - {name: model, image: {reference: "example.com/model:1", pullPolicy: IfNotPresent}}
---
apiVersion: v1
kind: Pod
metadata:
  name: certified
spec:
  containers: [{name: web, image: web:1}]
  volumes:
    - name: identity
      projected:
        sources:
          - clusterTrustBundle: {name: "example.com:mesh:roots", path: roots.pem, optional: true}
          - clusterTrustBundle: {signerName: example.com/mesh, labelSelector: {matchLabels: {use: web}}, path: all.pem}
          - podCertificate: {signerName: example.com/mesh, keyType: ED25519, credentialBundlePath: bundle.pem}
          - podCertificate:
              signerName: kubernetes.io/pods
              keyType: RSA4096
              maxExpirationSeconds: 86400
              keyPath: key.pem
              certificateChainPath: chain.pem
---
apiVersion: v1
kind: PodTemplate
metadata:
  name: signalled
template:
  spec:
    os: {name: windows}
    hostnameOverride: tool
    containers:
      - {name: tool, image: tool:1, restartPolicy: Always, lifecycle: {stopSignal: SIGKILL}}
    volumes: [{name: tools, image: {}}]
