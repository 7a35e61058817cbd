{"apiVersion":"v1","kind":"A"}
---
apiVersion: v1
kind: B
