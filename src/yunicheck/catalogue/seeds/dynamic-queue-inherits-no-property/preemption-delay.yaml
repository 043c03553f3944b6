format: 1
shows:
  - 'settings: dynamic queue preemption delay not applied'
config:
  partitions:
    - name: default
      placementrules:
        - {name: provided, create: true}
      queues:
        - name: root
          submitacl: '*'
          properties: {preemption.delay: 10s}
          queues:
            - {name: a}
steps:
  - {op: add-app, app: app1, queue: root.new}
