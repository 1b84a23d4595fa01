"""The page of `edgewise serve`. It needs Gradio, which only `app` imports."""
