<calibration format="1"/>
