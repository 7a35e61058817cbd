apiVersion: test.kfast.dev/v1
kind: Loom
metadata: {name: jacquard, namespace: default, labels: {hall: north}}
spec:
  weave: twill
  width: 120
  shuttles: 2
  selector: hall=north
  tension: 0.75
  slack: 3
  pitch: 0.5
  threads: 64
  gear: 2
  ratio: 2.5
  powered: false
  code: ab12
  motto: null
  finish: matt
  speed: 50%
  colours: [red, blue]
  knots: [{row: 1, tight: true}, {row: 1}]
  grid: [[1, null], []]
  gaps: [a, null]
  spools: [{slot: 1, fibre: wool}, {slot: 1, side: right}]
  notes: {owner: ada, floor: oak}
  shifts: {day: {hours: 6}, night: null}
  guard: {height: 1, lock: bolt}
  drive: {steam: 3, belt: leather}
  supplier: 192.0.2.1
  batch: spring
status: {phase: Idle, shuttles: 2}
---
apiVersion: test.kfast.dev/v1
kind: Crate
metadata: {name: tea}
spec:
  anything: {deep: [{er: null}]}
  loose: {extra: {more: 1}, strict: {size: 2}}
  heap: [{extra: {more: 1}, label: {}}]
  flat: {one: 1, none: null, list: [a]}
  sealed: {}
  bare: {}
  cargo:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: "Any:Name", namespace: port, labels: {app: tea}, annotations: {note: dry}, finalizers: [keep]}
    spec: {replicas: many}
  parcels:
    - {kind: Box, weight: 3, metadata: {generateName: box-}}
    - {apiVersion: example.com/v1, kind: Bag}
status: {count: 2}
---
apiVersion: test.kfast.dev/v1beta1
kind: Crate
metadata: {generateName: coffee-}
contents: {beans: [1, 2]}
---
apiVersion: test.kfast.dev/v1
kind: Form
metadata: {name: filled}
bsonobjectid: 65a1b2c3d4e5f60718293a4b
byte: a2Zhc3Q=
cidr: 10.0.0.0/8
creditcard: 4111-1111-1111-1111
date: "2030-01-02"
date-time: "2030-01-02T15:04:05.5+01:00"
duration: 3 days
email: Ada <ada@example.com>
hexcolor: "#ff8800"
hostname: www.example.com
ipv4: 192.0.2.1
ipv6: 2001:db8::1
isbn: 0-306-40615-2
isbn10: 080442957X
isbn13: 978-0-306-40615-7
mac: 02:00:5e:10:00:01
password: anything
rgbcolor: rgb(255, 136, 0)
ssn: 000-12-3456
uri: https://example.com:8443/a?b=c
uuid: 0f8fad5b-d9cb-169f-a165-70867728950e
uuid3: 0f8fad5b-d9cb-369f-a165-70867728950e
uuid4: 0f8fad5b-d9cb-469f-a165-70867728950e
uuid5: 0f8fad5b-d9cb-569f-a165-70867728950e
unheard-of: anything
