image: example.com/widget-driver:0.1.0
# On each node.
widgets: 4
# For a build of the driver that is also an NRI plugin.
nri: false
