fauxlet_room(executor executor USES fauxlet::core)
