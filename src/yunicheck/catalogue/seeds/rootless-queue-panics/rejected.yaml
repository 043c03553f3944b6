format: 1
shows:
  - 'admission: rejected for no reason after submission of an application'
config:
  partitions:
    - name: default
      placementrules:
        - {name: fixed, value: roots-1, parent: {name: tag, value: namespace}}
        - {name: provided}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: x_dot_y
              queues:
                - {name: b}
steps:
  - {op: add-app, app: app3+é, queue: root.x_dot_y.b}
