format: 1
shows:
  - 'rest: placement rules parentRule parameters qualified wrong'
inspect:
  - rest
config:
  partitions:
    - name: default
      placementrules:
        - {name: user, create: true, parent: {name: fixed, value: rootless}}
      queues: []
start-only: true
steps: []
