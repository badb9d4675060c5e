fauxlet_room(reports . USES fauxlet::core)
