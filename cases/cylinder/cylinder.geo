// The channel and cylinder of Schaefer and Turek, in blocks of quads: a ring round the cylinder, in a frame of 3 x 3.
// gmsh -2 -order 2 cylinder.geo -o cylinder.msh

xs[] = {0, 0.1, 0.3, 2.2};
ys[] = {0, 0.1, 0.3, 0.41};
quarter = 4;                       // elements along each side of the ring
columns[] = {2, quarter, 16};
rows[] = {2, quarter, 2};

// Point 4 j + i + 1 is a corner of the frame. Lines 100 + p and 200 + p leave point p along x and along y.
For j In {0:3}
  For i In {0:3}
    Point(4*j + i + 1) = {xs[i], ys[j], 0};
  EndFor
EndFor
For a In {0:3}
  For b In {0:2}
    p = 4*a + b + 1;
    Line(100 + p) = {p, p + 1};
    Transfinite Curve{100 + p} = columns[b] + 1 Using Progression (b == 2 ? 1.1 : 1);
    p = 4*b + a + 1;
    Line(200 + p) = {p, p + 4};
    Transfinite Curve{200 + p} = rows[b] + 1 Using Progression (b == 0 ? 1.6 : (b == 2 ? 1/1.6 : 1));
  EndFor
EndFor
For j In {0:2}
  For i In {0:2}
    p = 4*j + i + 1;
    If (p != 6)
      Curve Loop(p) = {100 + p, 201 + p, -(104 + p), -(200 + p)};
      Plane Surface(p) = {p};
    EndIf
  EndFor
EndFor

// The ring fills the middle block.
Point(20) = {0.2, 0.2, 0};
corners[] = {6, 7, 11, 10};
sides[] = {106, 207, -110, -206};
For k In {0:3}
  Point(21 + k) = {0.2 + 0.05*Cos((2*k + 5)*Pi/4), 0.2 + 0.05*Sin((2*k + 5)*Pi/4), 0};
  Line(311 + k) = {21 + k, corners[k]};
EndFor
For k In {0:3}
  next = (k + 1) % 4;
  Circle(301 + k) = {21 + k, 20, 21 + next};
  Curve Loop(21 + k) = {311 + k, sides[k], -(311 + next), -(301 + k)};
  Plane Surface(21 + k) = {21 + k};
EndFor
Transfinite Curve{301:304} = quarter + 1;
Transfinite Curve{311:314} = 4 Using Progression 1.6;
Transfinite Surface{:};
Recombine Surface{:};

Physical Curve("inlet") = {201, 205, 209};
Physical Curve("outlet") = {204, 208, 212};
Physical Curve("walls") = {101:103, 113:115};
Physical Curve("cylinder") = {301:304};
Physical Surface("fluid") = Surface{:};
