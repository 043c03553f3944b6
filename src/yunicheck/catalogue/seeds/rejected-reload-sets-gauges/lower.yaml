format: 1
shows:
  - 'metrics: queue_resource max too low'
  - 'metrics: queue_resource guaranteed too low'
  - 'metrics: series of a queue that never was left over'
inspect:
  - metrics
config:
  partitions:
    - name: default
      queues:
        - name: root
          queues:
            - {name: a, resources: {max: {memory: 8}, guaranteed: {memory: 4}}}
steps:
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - name: root
              queues:
                - {name: a, resources: {max: {memory: 2}, guaranteed: {memory: 1}}}
                - {name: c, parent: true, childtemplate: {resources: {max: {memory: odd}}}}
