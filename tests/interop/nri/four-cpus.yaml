# For --sysfs-overlay: one socket of four cores.
/sys/devices/system/cpu/online: 0-3
/sys/devices/system/cpu/cpu0/topology/physical_package_id: 0
/sys/devices/system/cpu/cpu0/topology/core_id: 0
/sys/devices/system/cpu/cpu0/node0: ""
/sys/devices/system/cpu/cpu0/cache/index0/level: 1
/sys/devices/system/cpu/cpu1/topology/physical_package_id: 0
/sys/devices/system/cpu/cpu1/topology/core_id: 1
/sys/devices/system/cpu/cpu1/node0: ""
/sys/devices/system/cpu/cpu1/cache/index0/level: 1
/sys/devices/system/cpu/cpu2/topology/physical_package_id: 0
/sys/devices/system/cpu/cpu2/topology/core_id: 2
/sys/devices/system/cpu/cpu2/node0: ""
/sys/devices/system/cpu/cpu2/cache/index0/level: 1
/sys/devices/system/cpu/cpu3/topology/physical_package_id: 0
/sys/devices/system/cpu/cpu3/topology/core_id: 3
/sys/devices/system/cpu/cpu3/node0: ""
/sys/devices/system/cpu/cpu3/cache/index0/level: 1
