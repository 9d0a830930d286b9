"""Characters, clips and models made in other programs: readers, and retargeting."""
