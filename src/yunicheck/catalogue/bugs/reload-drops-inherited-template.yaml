format: 1
title: After a reload, a parent no longer passes on the child template that it inherited
cause: Queue.addChildQueue hands a template down only to a new parent, and each reload then sets it to the parent's own, which is none.
root-cause: A queue inherits from its parent only when it is created
function: Queue.applyConf
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'settings: dynamic queue max apps not applied'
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
              childtemplate: {maxapplications: 2}
              queues:
                - {name: q, parent: true}
steps:
  - op: reload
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
                  childtemplate: {maxapplications: 2}
                  queues:
                    - {name: q, parent: true}
                - {name: b}
  - {op: add-app, app: app1, queue: root.p.q.new}
