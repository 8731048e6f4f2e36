mime_PACKAGES := $(extract_PACKAGES) gmime-3.0
