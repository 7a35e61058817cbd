# A field for each format of strings.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: forms.test.kfast.dev}
spec:
  group: test.kfast.dev
  scope: Namespaced
  names: {plural: forms, kind: Form}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            bsonobjectid: {type: string, format: bsonobjectid}
            byte: {type: string, format: byte}
            cidr: {type: string, format: cidr}
            creditcard: {type: string, format: creditcard}
            date: {type: string, format: date}
            date-time: {type: string, format: date-time}
            duration: {type: string, format: duration}
            email: {type: string, format: email}
            hexcolor: {type: string, format: hexcolor}
            hostname: {type: string, format: hostname}
            ipv4: {type: string, format: ipv4}
            ipv6: {type: string, format: ipv6}
            isbn: {type: string, format: isbn}
            isbn10: {type: string, format: isbn10}
            isbn13: {type: string, format: isbn13}
            mac: {type: string, format: mac}
            password: {type: string, format: password}
            rgbcolor: {type: string, format: rgbcolor}
            ssn: {type: string, format: ssn}
            uri: {type: string, format: uri}
            uuid: {type: string, format: uuid}
            uuid3: {type: string, format: uuid3}
            uuid4: {type: string, format: uuid4}
            uuid5: {type: string, format: uuid5}
            unheard-of: {type: string, format: unheard-of}
