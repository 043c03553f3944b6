format: 1
shows:
  - 'rest: placement rules wrong'
inspect:
  - rest
config:
  partitions:
    - name: default
      placementrules:
        - {name: tag, value: namespace, parent: {name: fixed, value: roots-1, parent: {name: user}}}
      queues: []
start-only: true
steps: []
