format: 1
title: A tag for a dynamic queue's guarantee wipes its maximum, and the reverse
cause: PartitionContext.AddApplication passes both to Queue.SetResources, which takes a missing one to mean none.
function: Queue.SetResources
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'settings: dynamic queue max not applied'
config:
  partitions:
    - name: default
      placementrules:
        - {name: provided, create: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              childtemplate: {resources: {max: {memory: 6}}}
              queues:
                - {name: c}
steps:
  - {op: add-app, app: app1, queue: root.p.new.deep, tags: {namespace.resourceguaranteed: '{"resources":{"memory":{"value":2}}}'}}
