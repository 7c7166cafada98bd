<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-warpglass-state">
    <comment>Warpglass saved state</comment>
    <glob pattern="*.wgs"/>
  </mime-type>
</mime-info>
