format: 1
title: A reload that is rejected leaves its maxima and guarantees in the gauges of the queues
cause: The trial partition, which is made only to check the configuration, writes to the gauges of the real queues.
function: NewConfiguredQueue
harm: cosmetic
affects: v1.6.0 to v1.9.0
shows:
  - 'metrics: queue_resource max too high'
  - 'metrics: queue_resource guaranteed too high'
  - 'metrics: series of a queue that never was left over'
inspect:
  - metrics
steps:
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - name: root
              submitacl: '*'
              queues:
                - {name: a, resources: {max: {memory: 8}}}
                - {name: b, resources: {guaranteed: {memory: 2}}}
                - {name: c, parent: true, childtemplate: {resources: {max: {memory: odd}}}}
