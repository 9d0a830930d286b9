"""Characters, clips and models that were made elsewhere: readers, and retargeting."""
