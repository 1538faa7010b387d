"""Says in statistical terms how two results files differ."""
