"""Mounts a FUSE file system that answers nothing but the greeting, and then asks it for a file."""

import ctypes
import errno
import os
import struct
import sys

try:
    device = os.open("/dev/fuse", os.O_RDWR)
except OSError:
    sys.exit(77)
options = f"fd={device},rootmode=40000,user_id=0,group_id=0".encode()
if ctypes.CDLL(None, use_errno=True).mount(b"silent", b"/tmp", b"fuse", ctypes.c_ulong(0), options) != 0:
    sys.exit(77 if ctypes.get_errno() in (errno.EPERM, errno.EACCES, errno.ENODEV) else 1)
(request,) = struct.unpack_from("Q", os.read(device, 1 << 20), 8)
os.write(device, struct.pack("IiQII16x", 40, 0, request, 7, 22))
os.stat("/tmp/file")
