format: 1
shows:
  - 'rest: placement rules wrong'
inspect:
  - rest
config:
  partitions:
    - name: default
      placementrules:
        - {name: fixed, value: roots-1, parent: {name: tag, value: namespace}}
      queues: []
start-only: true
steps: []
