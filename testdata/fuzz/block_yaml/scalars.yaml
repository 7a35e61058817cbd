literal: |
  one

    two
strip: |-
 é
folded: a long
  line - that goes on
single: 'it''s'
double: "a\"b\n"
below:
  on the next line
items:
- |
  text
- no
