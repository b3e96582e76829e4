<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.litelens.LiteLens</id>
  <name>LiteLens</name>
  <summary>Inspect and profile TensorFlow Lite models</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      LiteLens shows the graph of a TensorFlow Lite (LiteRT) model, the quantization and real values
      of its tensors, and the nodes that the GPU delegate will refuse.
    </p>
    <p>
      It runs the model over a dataset with live activation histograms, exports the profile as CSV,
      and finds the layer that quantization broke.
    </p>
  </description>
  <launchable type="desktop-id">litelens.desktop</launchable>
  <provides>
    <binary>litelens</binary>
    <binary>litelens-cli</binary>
    <binary>tflite-profiler</binary>
    <mediatype>application/x-tflite</mediatype>
    <mediatype>application/x-litertlm</mediatype>
    <mediatype>application/x-litelens-analysis</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
