format: 1
title: A dynamic parent goes on handing out the child template that a reload has replaced
cause: Queue.addChildQueue copies the template to a new parent once, and a reload updates only configured queues.
root-cause: A queue inherits from its parent only when it is created
function: Queue.addChildQueue
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'settings: dynamic queue max apps wrong'
config:
  partitions:
    - name: default
      placementrules:
        - {name: user, create: true, parent: {name: tag, value: namespace, create: true}}
      queues:
        - {name: root, submitacl: '*', childtemplate: {maxapplications: 1}}
steps:
  - {op: add-app, app: app1, queue: root.a, user: user1, tags: {namespace: team}}
  - op: reload
    config:
      partitions:
        - name: default
          placementrules:
            - {name: user, create: true, parent: {name: tag, value: namespace, create: true}}
          queues:
            - {name: root, submitacl: '*', childtemplate: {maxapplications: 2}}
  - {op: add-app, app: app2, queue: root.a, user: user2, tags: {namespace: team}}
