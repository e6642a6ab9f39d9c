"""The arguments with which PaddleOCR runs on the lab's two models, and wants no other."""

DETECTION = {"text_detection_model_name": "PP-OCRv5_mobile_det", "text_detection_model_dir": "models/det"}
RECOGNITION = {"text_recognition_model_name": "PP-OCRv5_mobile_rec", "text_recognition_model_dir": "models/rec"}
NO_EXTRAS = {"use_doc_orientation_classify": False, "use_doc_unwarping": False, "use_textline_orientation": False}
LOCAL = DETECTION | RECOGNITION | NO_EXTRAS
