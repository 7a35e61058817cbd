apiVersion: v1
kind: A
x: &a [1, {b: !!str 2}]
y: {<<: {c: *a}}
--- # next
{apiVersion: v1, kind: B}
...
apiVersion: v1
kind: CList
items:
- a: |
    text