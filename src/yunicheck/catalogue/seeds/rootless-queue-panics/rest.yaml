format: 1
shows:
  - 'rest: placement rules parameters qualified wrong'
inspect:
  - rest
config:
  partitions:
    - name: default
      placementrules:
        - {name: fixed, value: rootless, create: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: rootless}
steps:
  - {op: add-app, app: app1, queue: x}
