apiVersion: v1
kind: Pod
metadata:
  name: confined
  annotations:
    controller.kubernetes.io/pod-deletion-cost: "-5"
    seccomp.security.alpha.kubernetes.io/pod: runtime/default
    container.seccomp.security.alpha.kubernetes.io/web: localhost/web.json
    container.apparmor.security.beta.kubernetes.io/web: localhost/web
    container.apparmor.security.beta.kubernetes.io/tool: runtime/default
    scheduler.alpha.kubernetes.io/tolerations: '[{"key":"spot","operator":"Exists"}]'
spec:
  os: {name: linux}
  hostUsers: false
  shareProcessNamespace: true
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    runAsNonRoot: true
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    supplementalGroupsPolicy: Strict
    seLinuxChangePolicy: Recursive
    seLinuxOptions: {user: u, role: r, type: t, level: s0}
    seccompProfile: {type: RuntimeDefault}
    appArmorProfile: {type: RuntimeDefault}
    sysctls: [{name: net.core.somaxconn, value: "1024"}, {name: kernel/shm_rmid_forced, value: "1"}]
  containers:
    - name: web
      image: web:1
      securityContext:
        runAsUser: 1001
        runAsGroup: 1001
        runAsNonRoot: true
        privileged: false
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        procMount: Unmasked
        capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
        seLinuxOptions: {level: s0}
        seccompProfile: {type: Localhost, localhostProfile: web.json}
        appArmorProfile: {type: Localhost, localhostProfile: web}
    - {name: tool, image: tool:1}
---
apiVersion: v1
kind: PodTemplate
metadata:
  name: confined
template:
  metadata:
    annotations:
      seccomp.security.alpha.kubernetes.io/pod: unconfined
      container.apparmor.security.beta.kubernetes.io/web: unconfined
  spec:
    securityContext: {seccompProfile: {type: Unconfined}, appArmorProfile: {type: Unconfined}}
    containers:
      - {name: web, image: web:1, securityContext: {procMount: Default, capabilities: {add: [CAP_SYS_ADMIN]}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: on-host
  annotations: {kubernetes.io/config.mirror: mirrored}
spec:
  nodeName: node-1
  hostNetwork: true
  hostPID: true
  hostIPC: true
  dnsPolicy: ClusterFirstWithHostNet
  securityContext: {sysctls: [{name: vm.swappiness, value: "1"}]}
  initContainers: [{name: setup, image: setup:1, ports: [{containerPort: 80}]}]
  containers:
    - {name: agent, image: agent:1, ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81}]}
---
apiVersion: v1
kind: PodTemplate
metadata:
  name: windows
template:
  spec:
    os: {name: windows}
    hostNetwork: true
    securityContext:
      runAsNonRoot: true
      windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM', gmsaCredentialSpecName: web}
    containers:
      - name: agent
        image: agent:1
        ports: [{containerPort: 80}]
        securityContext:
          windowsOptions: {hostProcess: true, runAsUserName: 'corp.example.com\agent', gmsaCredentialSpec: "{}"}
      - {name: tool, image: tool:1}
