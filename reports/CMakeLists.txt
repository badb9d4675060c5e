fauxlet_room(reports . USES fauxlet::core)
fauxlet_embed(reports fauxlet::reports::page_markup html/page.html)
fauxlet_embed(reports fauxlet::reports::page_style html/page.css html/timeline.css html/pods.css)
fauxlet_embed(reports fauxlet::reports::page_script
  html/elements.js html/timeline.js html/pods.js html/scenario.js html/probes.js html/page.js)
