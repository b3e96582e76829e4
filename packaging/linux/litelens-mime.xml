<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tflite">
    <comment>TensorFlow Lite model</comment>
    <icon name="litelens"/>
    <glob pattern="*.tflite"/>
    <magic priority="70">
      <match type="string" offset="4" value="TFL3"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-litertlm">
    <comment>LiteRT-LM bundle</comment>
    <icon name="litelens"/>
    <glob pattern="*.litertlm"/>
    <magic priority="70">
      <match type="string" offset="0" value="LITERTLM"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-litelens-analysis">
    <comment>LiteLens analysis</comment>
    <icon name="litelens"/>
    <glob pattern="*.litelens"/>
    <magic priority="70">
      <match type="string" offset="0" value="LITELENS"/>
    </magic>
  </mime-type>
</mime-info>
